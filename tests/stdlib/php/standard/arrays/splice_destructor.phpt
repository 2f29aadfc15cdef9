--TEST--
A destructor that changes the array during array_splice() is an Error
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
class Meddler { public function __destruct() { $GLOBALS['list'][] = 'late'; } }
$list = [1, new Meddler(), 2];
show(function () { array_splice($GLOBALS['list'], 1, 1); });
$list = [1, new stdClass(), 2];
array_splice($list, 1, 1);
show(fn () => $list);
--EXPECT--
Error: Array was modified during array_splice operation
[1,2]
