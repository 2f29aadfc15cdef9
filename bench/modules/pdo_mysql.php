<?php
// It needs the server of ./dev databases, and prints nothing without it.
require __DIR__ . '/pdo_cases.inc';

if ($port = getenv('MINPHP_TEST_MYSQL_PORT')) {
    time_database(new PDO("mysql:host=127.0.0.1;port=$port;dbname=test", 'root', 'root'), 5000);
}
