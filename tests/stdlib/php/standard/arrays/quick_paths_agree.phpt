--TEST--
Searches, sets, sorts and extremes on seeded arrays of each kind of value
--FILE--
<?php
set_error_handler(fn () => true);
mt_srand(14);
$objects = [new stdClass, new stdClass];
$kinds = [
    'ints' => fn () => mt_rand(-5, 20),
    'floats' => fn () => mt_rand(-9, 9) / 4.0,
    'odd floats' => fn () => [0.0, -0.0, 1.5, NAN, INF, -2.0][mt_rand(0, 5)],
    'numbers' => fn () => [1, 2.0, 2, '2', '1e1', '10', ' 3', '3 ', '-0', '.5', '007'][mt_rand(0, 10)],
    'long numbers' => fn () => ['9007199254740993', '9007199254740992', '1e1000', '2e1000', '1', 2][mt_rand(0, 5)],
    'words' => fn () => ['', 'a', 'B', 'ab', 'Ab', 'img2', 'img10', '12', '1a'][mt_rand(0, 8)],
    'scalars' => fn () => [null, true, false, 0, 1, '0', '', 'a', 1.0][mt_rand(0, 8)],
    'tuples' => fn () => [mt_rand(0, 2) / 2, ['a', '1', '01'][mt_rand(0, 2)], [mt_rand(0, 1)]],
    'records' => fn () => mt_rand(0, 4) ? ['a' => mt_rand(0, 2), 'b' => mt_rand(0, 2)] : ['b' => mt_rand(0, 2), 'a' => 1],
    'objects' => fn () => $objects[mt_rand(0, 1)],
];
foreach ($kinds as $kind => $make) {
    $results = [];
    foreach ([1, 2, 5, 17, 60] as $size) {
        foreach (['list', 'holes', 'map'] as $layout) {
            $array = $other = $numbers = [];
            for ($i = 0; $i < $size; $i++) {
                $key = ['list' => $i, 'holes' => 2 * $i, 'map' => "k$i"][$layout];
                [$array[$key], $other[$key], $numbers[$key]] = [$make(), $make(), mt_rand(0, 6)];
            }
            foreach ($kinds as $make_needle) {
                $needle = $make_needle();
                array_push($results, array_keys($array, $needle), array_keys($array, $needle, true));
            }
            array_push($results, min($array), max($array), array_merge($array, $other), array_pad($array, -62, 0));
            if (!is_object(reset($array))) {
                array_push($results, array_sum($array), array_unique($array), array_diff($array, array_slice($other, 0, 2)));
                array_push($results, array_diff_assoc($array, $other), array_flip($array), array_fill_keys($array, 1));
            }
            foreach (['sort', 'arsort'] as $sort) {
                $sorted = $array;
                $sort($sorted);
                $results[] = $sorted;
            }
            foreach ([[$numbers, $array, $other], [$array, $numbers, $other]] as [$first, $second, $third]) {
                array_multisort($first, SORT_DESC, $second, $third);
                $results[] = [$first, $second, $third];
            }
            $heap = new SplMinHeap;
            foreach ($array as $value) $heap->insert($value);
            $results[] = iterator_to_array($heap);
        }
    }
    echo $kind, ' ', md5(var_export($results, true)), "\n";
}

$many = array_merge(range(0, 20000, 2), array_map('strval', range(0, 20000, 3)), [0.5, '0.5']);
echo count(array_unique($many)), ' ', count(array_diff(range(0, 20000), $many)), "\n";
echo json_encode([array_fill(2, 3, 'x'), array_fill(-1, 2, 0), array_pad([1], 3, [0]), range(1, 0, 0.3), range(0.1, 0.5, 0.2)]), "\n";
echo json_encode([array_change_key_case(['a' => 1, 'A' => 2, 'b[' => 3, 4]), array_change_key_case(['z{' => 1], CASE_UPPER)]), "\n";
echo count([[1, 2], [], [[3]], 4], COUNT_RECURSIVE), "\n";
echo json_encode([min(3, -1, 2), max(3, 7, 2), min(2, 1, 0.5), max(1, 2, "3")]), "\n";
--EXPECT--
ints 69de55504aa15b17cd0568c02a97b7d3
floats 65be877303bcb6121e47204bd3df111e
odd floats 5b5b99aaa1c2d479fc048da5e2b5f7c0
numbers 3d6fb18284c7cd3b3233f6c4d41a48ad
long numbers 72bc0ed6ca1479fdad92bbb067089296
words cf447cd6bce498871b406758885aa6f9
scalars 52a13fb4eb601c0f2a5e1316b25350cc
tuples 4650a1daebdc82c5090e959fb4db7a0a
records 3d613450b40820c297109f2c4e43e0d8
objects 79dc8f79c02169705c82327808df223a
13335 6667
[{"2":"x","3":"x","4":"x"},{"-1":0,"0":0},[1,[0],[0]],[1,0.7,0.4,0.10000000000000009],[0.1,0.30000000000000004,0.5]]
[{"a":2,"b[":3,"0":4},{"Z{":1}]
8
[-1,7,0.5,"3"]
