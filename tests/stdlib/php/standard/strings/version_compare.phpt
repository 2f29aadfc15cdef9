--TEST--
Versions sort with their pre-releases first
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$versions = ['1.0pl1', '1.0.1', '1.0', '1.0RC1', '1.0-beta', '1.0a2', '1.0-dev', '1.10', '1.9'];
usort($versions, 'version_compare');
show($versions, version_compare('8.5.0', '8.4.99', '>='));
refused(fn() => version_compare('1', '2', '~'));
--EXPECT--
[["1.0-dev","1.0a2","1.0-beta","1.0RC1","1.0","1.0.1","1.0pl1","1.9","1.10"],true]
ValueError: version_compare(): Argument #3 ($operator) must be a valid comparison operator
