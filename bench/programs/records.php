<?php
// A report: rows through CSV and JSON, grouped, sorted and formatted. The scale is the number of rows.
declare(strict_types=1);

/** @return list<string> */
function make_lines(int $count): array
{
    mt_srand(5);
    $towns = ['Århus', 'Bergen', 'Cádiz', 'Derry', 'Évora', 'Fürth, Bavaria'];
    $lines = [];
    for ($id = 0; $id < $count; $id++) {
        $day = gmdate('Y-m-d', 1_700_000_000 + 86_400 * mt_rand(0, 400));
        $lines[] = sprintf('%d,"%s",%s,%.2f,SKU-%04d', $id, $towns[$id % 6], $day, mt_rand(100, 99_999) / 100, mt_rand(0, 2000));
    }
    return $lines;
}

$rows = [];
foreach (make_lines(30_000 * (int) ($argv[1] ?? 1)) as $line) {
    $row = array_combine(['id', 'town', 'day', 'amount', 'article'], str_getcsv($line, escape: ''));
    preg_match('/^(\d{4})-(\d\d)/', $row['day'], $date);
    $rows[] = ['month' => "$date[2]/$date[1]", 'amount' => (float) $row['amount']] + $row;
}
$rows = json_decode(json_encode($rows), true);
usort($rows, fn (array $a, array $b): int => [$a['town'], $b['amount']] <=> [$b['town'], $a['amount']]);

$totals = [];
foreach ($rows as ['town' => $town, 'month' => $month, 'amount' => $amount]) {
    $totals[$town][$month] = ($totals[$town][$month] ?? 0) + $amount;
}
$page = '';
foreach ($totals as $town => $months) {
    ksort($months);
    foreach ($months as $month => $total) {
        $page .= htmlspecialchars(mb_strtoupper($town)) . str_pad(number_format($total, 2), 14, pad_type: STR_PAD_LEFT) . " $month\n";
    }
}
echo md5($page), ' ', count(array_unique(array_column($rows, 'article'))), "\n";
