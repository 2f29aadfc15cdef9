--TEST--
Others wait for a static initialiser, and one of them takes over if it throws
--FILE--
<?php
function connect() {
    static $attempts = 0;
    $attempt = ++$attempts;
    usleep(1000);
    return $attempt === 1 ? throw new Exception('refused') : "connection $attempt";
}
function shared() { static $connection = connect(); return $connection; }
for ($i = 0; $i < 3; $i++) {
    go(function () { try { echo shared(), "\n"; } catch (Exception $e) { echo $e->getMessage(), "\n"; } });
}
--EXPECT--
refused
connection 2
connection 2
