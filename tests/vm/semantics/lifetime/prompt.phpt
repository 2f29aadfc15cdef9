--TEST--
An object goes as soon as its last holder does
--FILE--
<?php
class Counted { static $alive = 0, $most = 0; function __construct() { self::$most = max(self::$most, ++self::$alive); } function __destruct() { self::$alive--; } function id() { return 1; } }
function run() { for ($i = 0; $i < 1000; $i++) { $held = new Counted; (new Counted)->id(); $list = [new Counted]; $list = null; } }
run();
echo Counted::$alive, ' ', Counted::$most, "\n";
--EXPECT--
0 2
