--TEST--
Compiled generators that start each other without end meet the memory limit
--FILE--
<?php
$cases = [
    'function g() { foreach (g() as $x) yield; } g()->current();',
    'function g() { yield from g(); } g()->current();',
    'function g() { yield h()->current(); } function h() { yield g()->valid(); } g()->current();',
    'function g() { yield; $g = g(); $g->next(); } g()->next();',
];
foreach ($cases as $code) {
    $program = escapeshellarg(getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY);
    $output = shell_exec("$program --jit=always -d memory_limit=4M -r " . escapeshellarg($code) . ' 2>&1');
    echo str_contains($output, 'Allowed memory size of 4194304 bytes exhausted') ? "stopped\n" : $output;
}
--EXPECT--
stopped
stopped
stopped
stopped
