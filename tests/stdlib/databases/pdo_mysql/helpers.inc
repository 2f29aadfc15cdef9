<?php
require __DIR__ . '/common.inc';

function connect(array $options = [], string $host = '127.0.0.1'): PDO {
    return new PDO("mysql:host=$host:" . getenv('MINPHP_TEST_MYSQL_PORT') . ';dbname=test;charset=utf8mb4', 'root', 'root', $options);
}
