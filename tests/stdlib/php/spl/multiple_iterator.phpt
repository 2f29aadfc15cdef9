--TEST--
MultipleIterator walks iterators side by side
--FILE--
<?php
$both = new MultipleIterator(MultipleIterator::MIT_NEED_ANY | MultipleIterator::MIT_KEYS_ASSOC);
$both->attachIterator(new ArrayIterator([1, 2]), 'n');
$both->attachIterator((fn() => yield 'k' => 'a')(), 'l');
foreach ($both as $keys => $values) echo json_encode([$keys, $values]), "\n";
--EXPECT--
[{"n":0,"l":"k"},{"n":1,"l":"a"}]
[{"n":1,"l":null},{"n":2,"l":null}]
