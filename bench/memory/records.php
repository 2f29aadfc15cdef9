<?php
// records.php literal|assigned|decoded: keeps a million records of three keys, each made in that way.
// Prints the megabytes that they take, by the engine's own count.
declare(strict_types=1);

const COUNT = 1_000_000;

/** @return array<string, int|float|bool> */
function assigned(int $id): array
{
    $record = [];
    $record['id'] = $id;
    $record['price'] = $id + 0.5;
    $record['sold'] = true;
    return $record;
}

$before = memory_get_usage();
if ($argv[1] === 'decoded') {
    $records = json_decode('[' . implode(',', array_fill(0, COUNT, json_encode(assigned(1)))) . ']', true);
} else {
    $records = [];
    for ($id = 1; $id <= COUNT; $id++) {
        $records[] = $argv[1] === 'literal' ? ['id' => $id, 'price' => $id + 0.5, 'sold' => true] : assigned($id);
    }
}
printf("%.2f\n", (memory_get_usage() - $before) / 2 ** 20);
