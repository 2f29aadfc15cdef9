--TEST--
A trace holds the arguments of the moment it was made, however late it is read
--FILE--
<?php
class Deep {
    static function down(int $n, array $path) {
        $path[] = $n;
        return $n ? self::down($n - 1, $path) : (new self)->fail(new stdClass, ...['named' => 1]);
    }
    function fail($object, ...$rest) { throw new RuntimeException('x'); }
}
function frames(Throwable $e) {
    return array_map(fn($f) => ($f['class'] ?? '') . ($f['type'] ?? '') . $f['function'] . ':' . $f['line'] . json_encode($f['args']), $e->getTrace());
}
$kept = [];
for ($i = 0; $i < 3; $i++) {
    try { Deep::down($i, []); } catch (Exception $e) { $kept[] = $e; }
}
foreach ($kept as $e) echo implode(' ', frames($e)), "\n";
try { Deep::down(0, []); } catch (Exception $e) { echo count(((array) $e)["\0Exception\0trace"]), "\n"; }
try { Deep::down(1, []); } catch (Exception $e) { echo count((new ReflectionProperty(Exception::class, 'trace'))->getValue($e)), "\n"; }
try { Deep::down(2, []); } catch (Exception $e) { echo count(unserialize(serialize($e))->getTrace()), "\n"; }

class Noisy { public $error; function __destruct() { echo "destroyed\n"; } }
function make(Noisy $noisy) { $noisy->error = new Exception; }
make(new Noisy);
echo "a cycle through a trace\n";
gc_collect_cycles();
echo "end\n";
--EXPECT--
Deep->fail:5{"0":{},"named":1} Deep::down:14[0,[0]]
Deep->fail:5{"0":{},"named":1} Deep::down:5[0,[1,0]] Deep::down:14[1,[1]]
Deep->fail:5{"0":{},"named":1} Deep::down:5[0,[2,1,0]] Deep::down:5[1,[2,1]] Deep::down:14[2,[2]]
2
3
4
a cycle through a trace
destroyed
end
