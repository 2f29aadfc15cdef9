--TEST--
A class's method beats a trait's, which beats the parent's
--FILE--
<?php
trait Hello { function greet() { return 'hello'; } function name() { return __TRAIT__ . ' in ' . self::class; } }
trait Hola { function greet() { return 'hola'; } function leave() { return 'adios'; } }
class Base { function greet() { return 'base'; } }
class Host extends Base {
    use Hello, Hola { Hola::greet insteadof Hello; Hello::greet as protected english; }
    function leave() { return $this->english() . ' and bye'; }
}
$host = new Host;
echo $host->greet(), ', ', $host->leave(), ', ', $host->name(), ', ', json_encode(is_callable([$host, 'english'])), "\n";
--EXPECT--
hola, hello and bye, Hello in Host, false
