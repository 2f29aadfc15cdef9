--TEST--
an iterator keeps its place whichever way a container moves its elements
--FILE--
<?php
foreach ([2, 6] as $index) {
    foreach (['b', 'c', 'g'] as $trigger) {
        $list = new SplDoublyLinkedList();
        foreach (range('a', 'h') as $letter) $list->push($letter);
        foreach ($list as $letter) {
            if ($letter == $trigger) $list->add($index, '+');
            echo $letter;
        }
        echo ' ', implode(iterator_to_array($list)), "\n";
    }
}

$storage = new SplObjectStorage();
foreach (range(0, 9) as $number) $storage[$objects[] = new stdClass()] = $number;
unset($storage[$objects[7]]);
foreach ([8, 6, 7, 1, 0] as $position) {
    $storage->seek($position);
    echo $storage->key(), '=', $storage->getInfo(), ' ';
}

$table = new ArrayObject(range(0, 1999));
$sum = 0;
foreach ($table as $key => $number) {
    if ($key > 0) unset($table[$key - 1]);
    $sum += $number;
}
echo $sum;
--EXPECT--
ab+cdefgh ab+cdefgh
abcdefgh ab+cdefgh
abcdefgh ab+cdefgh
abcdef+gh abcdef+gh
abcdef+gh abcdef+gh
abcdefgh abcdef+gh
8=9 6=6 7=8 1=1 0=0 1999000
