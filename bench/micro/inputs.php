<?php
// The variables that builtins.php and idioms.php may use.

declare(strict_types=1);

class Record
{
    public int $id = 1;
    public string $name = 'record';

    public function describe(): string
    {
        return $this->name;
    }
}

/**
 * @param int $count the words in a text, and the elements in an array
 * @return array<string, mixed>
 */
function inputs(int $count): array
{
    $vocabulary = explode(' ', 'the of and river Stone market winter engine Harbour letters a to in green Quiet');
    $extras = ['<b>', 'R&D', "it's", "line\n", 'café', '"so"', '42,'];
    mt_srand(7);
    $words = $numbers = $map = $rows = [];
    for ($i = 0; $i < $count; $i++) {
        $word = $i % 6 === 4 ? $extras[mt_rand(0, 6)] : $vocabulary[mt_rand(0, 14)];
        $words[] = $word;
        $numbers[] = mt_rand(0, 10 * $count);
        $map['key' . mt_rand(0, 999) . "_$i"] = $word;
        $rows[] = ['id' => $i, 'name' => $word, 'price' => mt_rand(1, 9999) / 100];
    }
    $text = implode(' ', $words) . ' Finis.';
    $records = array_map(fn(): Record => new Record(), $words);
    $zone = new DateTimeZone('Europe/Oslo');
    $is_small = $count < 100;
    return [
        'count' => $count,
        'int' => $is_small ? 42 : 1_234_567_890_123,
        'float' => $is_small ? 2.675 : 98_765_432.123456,
        'digits' => $is_small ? '42' : '1234567890123456',
        'letters' => str_repeat('abcde', $count),
        'text' => $text,
        'twin' => substr($text, 0, -1) . '!',
        'prose' => strtr($text, ['river' => 'река', 'the' => 'été', 'and' => 'Straße', 'green' => '緑']),
        'padded' => "  $text \n",
        'escaped' => htmlspecialchars($text),
        'slashed' => addslashes($text),
        'encoded' => urlencode($text),
        'base64' => base64_encode($text),
        'hex' => bin2hex($text),
        'csv' => implode(',', preg_replace('/.*[",\n].*/s', '"$0"', str_replace('"', '""', $words))),
        'path' => '/srv/' . str_repeat('folder/', min($count, 200) >> 1) . 'index.html',
        'url' => 'https://user@example.com:8080/a/b?q=' . urlencode($text) . '#top',
        'query' => http_build_query(array_slice($map, 0, 900)),
        'words' => $words,
        'numbers' => $numbers,
        'others' => array_slice($numbers, $count >> 1),
        'map' => $map,
        'half' => array_slice($map, $count >> 1),
        'key' => array_key_last($map),
        'keys' => array_keys($map),
        'rows' => $rows,
        'json' => json_encode($rows),
        'serialized' => serialize($rows),
        'records' => $records,
        'serialized_records' => serialize($records),
        'zone' => $zone,
        'moment' => new DateTimeImmutable('2024-02-29 12:30:00', $zone),
        'interval' => new DateInterval('P1M2D'),
        'object' => new Record(),
        'properties' => (object) $map,
        'double' => fn(int $number): int => 2 * $number,
        'is_even' => fn(int $number): bool => $number % 2 === 0,
        'add' => fn(int $sum, int $number): int => $sum + $number,
        'order' => fn(int $left, int $right): int => $left <=> $right,
        'first' => fn(array $match): string => $match[0][0],
    ];
}
