--TEST--
An ArrayObject that empties a lazy object's table causes an Error, and no crash
--FILE--
<?php
#[AllowDynamicProperties]
class Row { public $id = 1; }
$row = new Row;
$view = @new ArrayObject($row);
(new ReflectionClass(Row::class))->resetAsLazyGhost($row, fn() => null);
$view["\0*\0closure"] = $view["\0*\0instance"] = 5;
try { echo $row->id; } catch (Error $e) { echo $e->getMessage(), "\n"; }
$view["\0*\0instance"] = $row;
try { echo json_encode($row); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
Lazy object has lost its initializer
Lazy proxies are nested too deeply
