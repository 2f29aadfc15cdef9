--TEST--
references, shared objects and enums come back as they were
--FILE--
<?php
enum Suit { case Hearts; }
class Node { public $next; protected int $size = 1; private $suit = Suit::Hearts; }
$node = new Node;
$node->next = $node;
$shared = 0.5;
$text = serialize([$node, $node, &$shared, &$shared, 'R:1;', PHP_INT_MIN, -INF, Suit::Hearts]);
echo strtr($text, "\0", '~'), "\n";
$copy = unserialize($text);
var_dump(serialize($copy) === $text, $copy[0] === $copy[1]->next);
$copy[2] = 'changed';
echo $copy[3];
--EXPECT--
a:8:{i:0;O:4:"Node":3:{s:4:"next";r:2;s:7:"~*~size";i:1;s:10:"~Node~suit";E:11:"Suit:Hearts";}i:1;r:2;i:2;d:0.5;i:3;R:7;i:4;s:4:"R:1;";i:5;i:-9223372036854775808;i:6;d:-INF;i:7;r:5;}
bool(true)
bool(true)
changed
