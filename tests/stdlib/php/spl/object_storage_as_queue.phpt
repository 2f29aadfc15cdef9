--TEST--
A storage that is filled and emptied from its front always rewinds to its oldest object
--FILE--
<?php
$storage = new SplObjectStorage;
$order = '';
for ($i = 0; $i < 300; $i++) {
    $storage[new stdClass] = $i;
    for ($left = $i % 50 === 49 ? 100 : $i % 2; $left > 0 && count($storage) > 0; $left--) {
        $storage->rewind();
        $order .= $storage->getInfo() . ' ';
        $storage->offsetUnset($storage->current());
    }
}
var_dump($order === implode(' ', range(0, 299)) . ' ');
--EXPECT--
bool(true)
