--TEST--
TLS is verified when it is required, and libpq reads only what the script may
--NEEDS--
MINPHP_TEST_PGSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$authority = getenv('MINPHP_TEST_DATABASE_CERTIFICATE');
function secured(string $more): void {
    try {
        show(connect($more)->query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()')->fetchColumn());
    } catch (PDOException $error) {
        echo preg_replace('/connection to server at .*? failed: /', '', strtok($error->getMessage(), "\n")), "\n";
    }
}
function offer_tls(string $state): void {
    connect()->exec("ALTER SYSTEM SET ssl = $state");
    while (connect()->query("SELECT pg_reload_conf(), current_setting('ssl')")->fetchColumn(1) !== $state) usleep(1000);
}
offer_tls('on');
secured('');
secured(';sslmode=require');
secured(';sslmode=no-verify');
secured(";sslmode=verify-full;sslrootcert=$authority");
secured(";sslmode=verify-full;sslrootcert=$authority;host=localhost;hostaddr=127.0.0.1");
offer_tls('off');
secured(';sslmode=no-verify');
secured(';password=wrong');
secured(';nonsense=1');

$services = tempnam(sys_get_temp_dir(), 'service');
file_put_contents($services, "[shop]\r\napplication_name=from file\r\n");
putenv("PGSERVICEFILE=$services");
putenv('PGOPTIONS=-c work_mem=5MB');
show(connect(';service=shop')->query("SELECT current_setting('application_name'), current_setting('work_mem')")->fetch(PDO::FETCH_NUM));
unlink($services);

$silent = stream_socket_server('tcp://127.0.0.1:0');
secured(';connect_timeout=0.02;port=' . explode(':', stream_socket_get_name($silent, false))[1]);
ini_set('open_basedir', __DIR__);
secured(';passfile=' . dirname(__DIR__) . '/passwords');
--EXPECTF--
false
SQLSTATE[08006] [7] SSL error: certificate verify failed
true
SQLSTATE[08006] [7] server certificate for "localhost"%S does not match host name "127.0.0.1"
true
SQLSTATE[08006] [7] server does not support SSL, but SSL was required
SQLSTATE[08006] [7] FATAL:  password authentication failed for user "root"
SQLSTATE[08006] [7] invalid connection option "nonsense"
["from file","5MB"]
SQLSTATE[08006] [7] timeout expired
SQLSTATE[08006] [7] could not open passfile "%s": Permission denied
