--TEST--
A built-in is treated specially for what it is, not for the name that a call uses
--FILE--
<?php
namespace Own {
    function strlen($text) { return 'own'; }
    function floor($number) { return 'own'; }
    class Lookalike { function next() { return 'own'; } function count($items) { return 'own'; } }

    function run($object) { return [strlen('abc'), floor(1.5), abs(-2), $object->next(), $object->count([])]; }
    for ($i = 0; $i < 3; ++$i) $results = run(new Lookalike);
    echo implode(' ', $results), "\n";
}
namespace {
    use function extract as spill;
    use function array_values as count;

    function spilled() {
        $sum = 0;
        for ($i = 0; $i < 3; ++$i) {
            $x = 1;
            spill(['x' => 2.5]);
            $sum += $x;
        }
        return $sum;
    }
    var_dump(spilled(), spilled());

    // Writing into the result of the real count() is a compile error.
    count([[1]])[0][0] = 2;

    function synonyms($value) { return [sizeof($value), is_long($value), is_double(1.5)]; }
    foreach ([[1], [1, 2], new ArrayObject([1, 2, 3])] as $value) echo json_encode(synonyms($value)), "\n";
}
?>
--EXPECT--
own own 2 own own
float(7.5)
float(7.5)
[1,false,true]
[2,false,true]
[3,false,true]
