--TEST--
Cookies and request_parse_body() check their arguments
--FILE--
<?php
ob_start();
$calls = [
    fn() => setcookie(''),
    fn() => setcookie('a=b'),
    fn() => setcookie('a', 'b c'),
    fn() => setrawcookie('a', 'b c'),
    fn() => setcookie('a', 'b', PHP_INT_MAX),
    fn() => setcookie('a', 'b', 0, ';'),
    fn() => setcookie('a', 'b', domain: ' '),
    fn() => setcookie('a', 'b', ['colour' => 1]),
    fn() => setcookie('a', 'b', [1]),
    fn() => setcookie('a', 'b', [], '/'),
    fn() => setcookie('a', 'b', ['partitioned' => true]),
    fn() => setrawcookie('a', 'b', ['Partitioned' => true, 'secure' => 1, 'samesite' => 'Lax']),
    fn() => request_parse_body(['colour' => 1]),
    fn() => request_parse_body([1]),
    fn() => request_parse_body(['post_max_size' => []]),
    fn() => request_parse_body(['post_max_size' => '1X']),
];
foreach ($calls as $call) {
    try {
        var_dump($call());
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}
--EXPECTF--
ValueError: setcookie(): Argument #1 ($name) must not be empty
ValueError: setcookie(): Argument #1 ($name) cannot contain "=", ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
bool(true)
ValueError: setrawcookie(): Argument #2 ($value) cannot contain ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
ValueError: setcookie(): "expires" option cannot have a year greater than 9999
ValueError: setcookie(): "path" option cannot contain ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
ValueError: setcookie(): "domain" option cannot contain ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
ValueError: setcookie(): option "colour" is invalid
ValueError: setcookie(): option array cannot have numeric keys
ArgumentCountError: setcookie(): Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array
ValueError: setcookie(): "partitioned" option cannot be used without "secure" option
bool(true)
ValueError: Invalid key "colour" in $options argument
ValueError: Invalid integer key in $options argument
ValueError: Invalid array value in $options argument

Warning: Invalid quantity "1X": unknown multiplier "X", interpreting as "1" for backwards compatibility in %s on line 19
RequestParseBodyException: Request does not provide a content type
