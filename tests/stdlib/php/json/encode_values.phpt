--TEST--
json_encode of objects, enums and what it cannot encode
--FILE--
<?php
enum Size: int { case Big = 9; }
class Money implements JsonSerializable { function jsonSerialize(): mixed { return ['cents' => 1e25]; } }
class User { public $size = Size::Big; private $secret = 1; public $empty = []; }
echo json_encode([new Money, new User, [1 => 1.0], new stdClass], JSON_PRETTY_PRINT | JSON_PRESERVE_ZERO_FRACTION), "\n";
$cycle = new stdClass;
$cycle->self = $cycle;
foreach ([NAN, "\xff", $cycle, [[[1]]]] as $value) {
    echo json_encode($value, JSON_PARTIAL_OUTPUT_ON_ERROR, 2), ' ', json_last_error_msg(), "\n";
}
--EXPECT--
[
    {
        "cents": 1.0e+25
    },
    {
        "size": 9,
        "empty": []
    },
    {
        "1": 1.0
    },
    {}
]
0 Inf and NaN cannot be JSON encoded
null Malformed UTF-8 characters, possibly incorrectly encoded
{"self":null} Recursion detected
[[[1]]] Maximum stack depth exceeded
