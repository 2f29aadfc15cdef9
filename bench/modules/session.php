<?php
require __DIR__ . '/timing.php';

$folder = sys_get_temp_dir() . '/sessions-' . getmypid();
mkdir($folder);
ob_start();
session_save_path($folder);
ini_set('session.gc_probability', '0');

function visit(int $times, int $items, bool $changes): void
{
    session_id("visitor$items");
    session_start();
    for ($n = 0; $n < $items; ++$n) {
        $_SESSION["item$n"] = ['name' => "plank $n", 'price' => $n * 3, 'tags' => ['oak', 'dry']];
    }
    session_write_close();
    for ($n = 0; $n < $times; ++$n) {
        session_start();
        if ($changes) {
            $_SESSION['visits'] = $n;
        }
        session_write_close();
    }
}

time_case('small-read', fn() => visit(10000, 3, false));
time_case('small-write', fn() => visit(10000, 3, true));
time_case('large-write', fn() => visit(100, 2000, true));
array_map(unlink(...), glob("$folder/*"));
rmdir($folder);
