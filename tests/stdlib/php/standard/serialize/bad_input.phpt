--TEST--
malformed text gives false and its offset
--FILE--
<?php
foreach (['i:1', 's:5:"a";', 'a:1000:{i:0;i:1;}', 'a:1:{i:0;r:9;}', 'O:3:"a b":0:{}', 'E:1:"U";', 'a:1:{i:0;a:1:{i:0;N;}}'] as $text) {
    var_dump(unserialize($text, ['max_depth' => 1]));
}
class Typed { public int $number; }
try { unserialize('O:5:"Typed":1:{s:6:"number";s:1:"1";}'); } catch (TypeError $e) { echo $e->getMessage(); }
--EXPECTF--
Warning: unserialize(): Error at offset 0 of 3 bytes in %s on line %d
bool(false)

Warning: unserialize(): Error at offset 2 of 8 bytes in %s on line %d
bool(false)

Warning: unserialize(): Error at offset 8 of 17 bytes in %s on line %d
bool(false)

Warning: unserialize(): Error at offset 13 of 14 bytes in %s on line %d
bool(false)

Warning: unserialize(): Error at offset 0 of 14 bytes in %s on line %d
bool(false)

Warning: unserialize(): Invalid enum name 'U' (missing colon) in %s on line %d

Warning: unserialize(): Error at offset 0 of 8 bytes in %s on line %d
bool(false)

Warning: unserialize(): Maximum depth of 1 exceeded. The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting in %s on line %d

Warning: unserialize(): Error at offset 14 of 22 bytes in %s on line %d
bool(false)
Cannot assign string to property Typed::$number of type int
