<?php
// edge_calls --pure | php -n compare.php: repeats each call on PHP, and prints those whose outcomes differ.
// It needs the pcntl and posix extensions. A call that ends PHP, by a limit or a crash, is left out.

const DESCRIBES = true;
const PARTS = ['result', 'warnings', 'output', 'arguments'];
require __DIR__ . '/stage.php';

function agrees(string $call, array $ours): bool
{
    $theirs = explode("\t", perform($call));
    while (ob_get_level() > 0) ob_end_clean();
    if ($theirs === $ours) return true;
    $report = "$call\n";
    foreach (PARTS as $index => $part) {
        [$our, $their] = [$ours[$index] ?? '', $theirs[$index] ?? ''];
        if ($our !== $their) $report .= "  $part on minphp: $our\n  $part on PHP:    $their\n";
    }
    echo $report;
    return false;
}

ini_set('open_basedir', __DIR__);
ini_set('memory_limit', '32M');
ini_set('display_errors', '0');
ini_set('log_errors', '0');
$counts = ['same' => 0, 'different' => 0, 'left out' => 0];
while (($line = fgets(STDIN)) !== false) {
    $ours = explode("\t", rtrim($line, "\n"));
    if (pcntl_fork() === 0) {
        pcntl_alarm(1);
        // Unlike exit, a signal runs no destructors and leaves the place in the input alone.
        posix_kill(getmypid(), agrees(array_shift($ours), $ours) ? SIGUSR1 : SIGUSR2);
    }
    pcntl_wait($status);
    $counts[[SIGUSR1 => 'same', SIGUSR2 => 'different'][pcntl_wtermsig($status)] ?? 'left out']++;
}
fprintf(STDERR, "%d the same, %d different, %d left out\n", ...array_values($counts));
exit($counts['different'] > 0 ? 1 : 0);
