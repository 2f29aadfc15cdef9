--TEST--
The operands of an instruction die in the same order as on PHP
--FILE--
<?php
class Noisy implements ArrayAccess {
    public $p = 1;
    function __construct(private string $name) {}
    function __destruct() { $GLOBALS['log'] .= $this->name; }
    function __toString() { $GLOBALS['log'] .= strtoupper($this->name); return 'p'; }
    function get() { return $this->p; }
    function offsetGet($key): mixed { return ''; }
    function offsetSet($key, $value): void {}
    function offsetExists($key): bool { return true; }
    function offsetUnset($key): void {}
}
function a() { return new Noisy('a'); }
function b() { return new Noisy('b'); }
function c() { return new Noisy('c'); }
$cases = [
    '$r = a() !== b();', 'if (a() == b());', '$r = a() < b();', '$r = a() >= b();', '$r = a() > b() == true;',
    '$r = a() <=> b();', '$r = (a() xor b());', '$r = [a()] === [b()];', '$r = a() . b() . c();', '$r = a() - b();',
    '$r = isset(a()[b()]);', 'a()[b()] = c();', 'a()[b()] .= c();', 'unset(a()[b()]);', 'a()->{b()} .= c();',
    '$r = a(); $r = b()->p;', '$r = a(); $r = b()->get();', '$r = a(); $r = count([b()]);', '$r = a(); $r = (bool) b();',
    '$r = a(); $r = b()::class;', '$r = a(); $r = new stdClass(b());',
];
foreach ($cases as $case) {
    $function = eval("return function () { $case };");
    $logs = [];
    for ($i = 0; $i < 5; $i++) {
        $log = '';
        try { $function(); } catch (TypeError) {}
        $logs[$log] = true;
    }
    echo $case, ' ', implode(' or ', array_keys($logs)), "\n";
}
?>
--EXPECT--
$r = a() !== b(); ab
if (a() == b()); ab
$r = a() < b(); ab
$r = a() >= b(); ba
$r = a() > b() == true; ba
$r = a() <=> b(); ab
$r = (a() xor b()); ab
$r = [a()] === [b()]; ab
$r = a() . b() . c(); ABabCc
$r = a() - b(); ab
$r = isset(a()[b()]); ba
a()[b()] = c(); cba
a()[b()] .= c(); Ccba
unset(a()[b()]); ba
a()->{b()} .= c(); BCcba
$r = a(); $r = b()->p; ba
$r = a(); $r = b()->get(); ba
$r = a(); $r = count([b()]); ba
$r = a(); $r = (bool) b(); ba
$r = a(); $r = b()::class; ba
$r = a(); $r = new stdClass(b()); ba
