<?php
// php tools/check_diagnostics.php [--write] TABLE...
// Runs the rows of .diagnostics tables on the PHP that runs this script, and prints those on which it says something
// else. With --write, it puts its own answers in the tables. docs/testing.md describes the format.
declare(strict_types=1);

const MARK = '  => ';

/** The answer lines for one source, as tests/lang/compiler/diagnostics_test.cpp words them. */
function answer(string $source): string
{
    $script = tempnam(sys_get_temp_dir(), 'row');
    file_put_contents($script, '<?php ' . substr($source, 0, -1));
    $process = proc_open([PHP_BINARY, '-n', '-d', 'fatal_error_backtraces=0', $script], [1 => ['pipe', 'w']], $pipes);
    $output = str_replace($script, 'row', stream_get_contents($pipes[1]));
    proc_close($process);
    unlink($script);

    $shown = '/^(Parse error|Fatal error|Warning|Notice|Deprecated): (.*?) in (?:\w+|\[[\w ]+]) on line (\d+)$/ms';
    preg_match_all($shown, $output, $messages, PREG_SET_ORDER);
    $lines = '';
    foreach ($messages as [, $level, $message, $line]) {
        $text = strtok($message, "\n");
        $text = str_starts_with($text, 'Uncaught ') ? preg_replace('/ in row:\d+$/', '', $text) : "$level: $text";
        $lines .= MARK . $text . ($line > 1 ? " (line $line)" : '') . "\n";
    }
    return $lines ?: MARK . "accepted\n";
}

$writes = in_array('--write', $argv, true);
$status = 0;
foreach (array_diff(array_slice($argv, 1), ['--write']) as $table) {
    $row = '/^((?:# .*\n|\n)*)((?:.*\n)+?)((?:' . MARK . '.*\n)+)/m';
    $answered = preg_replace_callback($row, function (array $parts) use ($table, $writes, &$status): string {
        [, $comments, $source, $expected] = $parts;
        $actual = answer($source);
        if (!$writes && $actual !== $expected) {
            echo "$table:\n$source{$expected}but here:\n$actual\n";
            $status = 1;
        }
        return $comments . $source . $actual;
    }, file_get_contents($table));
    if ($writes) file_put_contents($table, $answered);
}
exit($status);
