--TEST--
@ ends when an exception leaves it
--FILE--
<?php
function fail() { throw new Exception; }
error_reporting(E_ALL);
for ($i = 0; $i < 500; $i++) { try { @fail(); } catch (Exception) {} }
var_dump(error_reporting() === E_ALL, @error_reporting() === E_ALL);
--EXPECT--
bool(true)
bool(false)
