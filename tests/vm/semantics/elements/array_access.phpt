--TEST--
ArrayAccess serves reads, writes, updates and tests
--FILE--
<?php
class Tally implements ArrayAccess {
    public $items = [], $calls = [];
    private function note($name) { $this->calls[$name] = ($this->calls[$name] ?? 0) + 1; }
    function offsetExists($key): bool { $this->note('exists'); return isset($this->items[$key]); }
    function offsetGet($key): mixed { $this->note('get'); return $this->items[$key]; }
    function offsetSet($key, $value): void { $this->note('set'); $this->items[$key] = $value; }
    function offsetUnset($key): void { $this->note('unset'); unset($this->items[$key]); }
}
$tally = new Tally;
for ($i = 0; $i < 600; $i++) {
    $tally[$i % 2] ??= 0;
    $tally[$i % 2] += 2;
    if ($i % 250 === 0) unset($tally[0]);
}
echo json_encode($tally), "\n";
--EXPECT--
{"items":{"1":600,"0":98},"calls":{"exists":600,"set":605,"get":1195,"unset":3}}
