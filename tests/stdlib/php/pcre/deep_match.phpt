--TEST--
machine code gets a larger stack when it needs one, and that has an end
--FILE--
<?php
var_dump(preg_match('/^(?:(a)|b)*$/', str_repeat('a', 1500)), preg_match('/^(?:(é)|b)*$/u', str_repeat('é', 1500)));
var_dump(preg_match('/^(?:(a)|b)*$/', str_repeat('a', 500000)), preg_last_error() !== PREG_NO_ERROR);
--EXPECT--
int(1)
int(1)
bool(false)
bool(true)
