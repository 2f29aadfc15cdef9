--TEST--
Shapes that do not recur are freed, and records are small
--FILE--
<?php
function decode_new_keys(int $from): void {
    for ($i = $from; $i < $from + 10_000; $i++) {
        $rows = json_decode(json_encode(array_fill(0, 3, ["first$i" => 1, "second$i" => 2, "third$i" => $i])), true);
        if ($rows[2]["third$i"] !== $i) echo "wrong at $i\n";
    }
}
decode_new_keys(0);
$before = memory_get_usage();
decode_new_keys(10_000);
var_dump(memory_get_usage() - $before < 100_000);

$before = memory_get_usage();
for ($rows = [], $i = 0; $i < 20_000; $i++) $rows[] = ['id' => $i, 'price' => 2, 'count' => 3];
var_dump((memory_get_usage() - $before) / 20_000 < 140, $rows[19_999]['id']);
--EXPECT--
bool(true)
bool(true)
int(19999)
