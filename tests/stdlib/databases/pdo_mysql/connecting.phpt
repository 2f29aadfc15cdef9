--TEST--
TLS is verified when it is asked for, and only granted files are sent
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
use Pdo\Mysql;
$authority = getenv('MINPHP_TEST_DATABASE_CERTIFICATE');
function secured(string $host, array $options): void {
    try {
        $db = connect($options, $host);
        show($db->query("SHOW STATUS LIKE 'Ssl_cipher'")->fetchColumn(1) !== '', strlen($db->query("SELECT REPEAT('x', 300000)")->fetchColumn()));
    } catch (PDOException $error) {
        show($error->getCode());
    }
}
secured('127.0.0.1', []);
secured('127.0.0.1', [Mysql::ATTR_SSL_VERIFY_SERVER_CERT => true]);
secured('127.0.0.1', [Mysql::ATTR_SSL_CA => $authority]);
secured('127.0.0.1', [Mysql::ATTR_SSL_CA => $authority, Mysql::ATTR_SSL_VERIFY_SERVER_CERT => false]);

$swoole = new Co\MySQL();
$login = ['host' => 'localhost', 'port' => (int) getenv('MINPHP_TEST_MYSQL_PORT'), 'user' => 'root', 'password' => 'root'];
show($swoole->connect($login + ['ssl' => true]), $swoole->connect_errno);
show($swoole->connect($login + ['ssl_cafile' => $authority]), $swoole->query("SHOW STATUS LIKE 'Ssl_cipher'")[0]['Value'] !== '');

$db = Mysql::connect('mysql:host=127.0.0.1;dbname=test;port=' . $login['port'], 'root', 'root', [Mysql::ATTR_LOCAL_INFILE_DIRECTORY => __DIR__]);
$db->exec('CREATE TEMPORARY TABLE loaded (line TEXT)');
$load = fn (PDO $db, string $file) => fn () => $db->exec('LOAD DATA LOCAL INFILE ' . $db->quote(__DIR__ . "/$file") . ' INTO TABLE loaded') > 0;
attempt($load($db, 'helpers.inc'), $load($db, '../outside'), fn () => $db->exec('DO 1 / 0'), $db->getWarningCount(...));
--EXPECT--
false 300000
2026
2026
true 300000
false 2026
true true
true
PDOException: SQLSTATE[HY000]: General error: 7890 LOAD DATA LOCAL INFILE is forbidden, check related settings like mysqli.allow_local_infile|mysqli.local_infile_directory|PDO::MYSQL_ATTR_LOCAL_INFILE|PDO::MYSQL_ATTR_LOCAL_INFILE_DIRECTORY
0
1
