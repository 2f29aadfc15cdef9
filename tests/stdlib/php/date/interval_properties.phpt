--TEST--
A DateInterval shows its fields to foreach, keeps invert, and passes a write of days on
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
class Span extends DateInterval {
    public $own = 1;
    public function __set($name, $value) { echo "set $name\n"; }
}
$span = new Span('P2D');
$span->invert = 5;
$span->days = 3;
foreach ($span as $name => $value) echo $name, '=', json_encode($value), "\n";
show(fn () => date_create('2020-01-03')->add($span)->format('m-d'));
--EXPECT--
set days
own=1
y=0
m=0
d=2
h=0
i=0
s=0
f=0
invert=5
days=false
from_string=false
"01-01"
