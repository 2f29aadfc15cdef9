--TEST--
Containers come back from serialize() with their elements and properties
--FILE--
<?php
class Line extends SplQueue { protected int $number = 7; }
$line = new Line; $line[] = 'a';
$storage = new SplObjectStorage; $storage[new stdClass] = 'info';
$queue = new SplPriorityQueue; $queue->insert('x', 2);
foreach ([$line, $storage, $queue, new ArrayObject(['k' => 1]), SplFixedArray::fromArray([1, 2])] as $container) {
    $text = serialize($container);
    echo strtr($text, "\0", '~'), ' ', serialize(unserialize($text)) === $text ? 'same' : 'differs', "\n";
}
--EXPECT--
O:4:"Line":3:{i:0;i:4;i:1;a:1:{i:0;s:1:"a";}i:2;a:1:{s:9:"~*~number";i:7;}} same
O:16:"SplObjectStorage":2:{i:0;a:2:{i:0;O:8:"stdClass":0:{}i:1;s:4:"info";}i:1;a:0:{}} same
O:16:"SplPriorityQueue":2:{i:0;a:0:{}i:1;a:2:{s:5:"flags";i:1;s:13:"heap_elements";a:1:{i:0;a:2:{s:4:"data";s:1:"x";s:8:"priority";i:2;}}}} same
O:11:"ArrayObject":4:{i:0;i:0;i:1;a:1:{s:1:"k";i:1;}i:2;a:0:{}i:3;N;} same
O:13:"SplFixedArray":2:{i:0;i:1;i:1;i:2;} same
