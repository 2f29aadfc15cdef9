--TEST--
A stream is closed when it is dropped, or else when the script ends, but never under its own method
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

class Noisy {
    public $context, $name, $own;
    function stream_open($url) { return (bool) $this->name = $url; }
    function stream_write($bytes) {
        if ($this->own) show(@fclose($this->own));
        return strlen($bytes);
    }
    function stream_eof() { return false; }
    function stream_flush() { echo "flush $this->name\n"; }
    function stream_close() { echo "close $this->name\n"; }
}
stream_wrapper_register('noisy', 'Noisy');
$dropped = fopen('noisy://dropped', 'w');
fwrite($dropped, 'a');
$dropped = null;

$cycle = fopen('noisy://cycle', 'w');
stream_get_meta_data($cycle)['wrapper_data']->own = $cycle;
fwrite($cycle, 'a');
$cycle = null;

$garbage = new stdClass;
[$garbage->self, $garbage->stream] = [$garbage, fopen('noisy://garbage', 'w')];
$garbage = null;
gc_collect_cycles();
for ($turn = 0; $turn < 100000; $turn++);
echo "end\n";
--EXPECTF--
flush noisy://dropped
close noisy://dropped
[false]
close noisy://garbage
end
flush noisy://cycle
close noisy://cycle
