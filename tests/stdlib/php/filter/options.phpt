--TEST--
Ranges, defaults, arrays and the ways of failing
--FILE--
<?php
echo json_encode([
    filter_var('9', FILTER_VALIDATE_INT, ['options' => ['max_range' => 5, 'default' => 3]]),
    filter_var(['1', ['x']], FILTER_VALIDATE_INT, FILTER_REQUIRE_ARRAY), filter_var(['1'], FILTER_VALIDATE_INT),
    filter_var('1', FILTER_VALIDATE_INT, FILTER_FORCE_ARRAY), filter_var('ab', FILTER_VALIDATE_REGEXP, ['options' => ['regexp' => '/^a/']]),
    filter_var(['a'], FILTER_CALLBACK, ['options' => 'strtoupper']),
]), "\n";
foreach (['x', ['x'], new stdClass] as $value) {
    try { filter_var($value, FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE); } catch (Filter\FilterFailedException $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
[3,[1,[false]],false,[1],"ab",["A"]]
filter validation failed: filter int not satisfied by 'x'
filter validation failed: not a scalar value (got an array)
filter validation failed: object of type stdClass has no __toString() method
