--TEST--
Archives and gzip files reach nothing outside the allowed folders, and phar.readonly cannot be turned off
--FILE--
<?php
mkdir(__FILE__ . ".files/inside", 0777, true);
chdir(__FILE__ . ".files");
register_shutdown_function(fn($folder) => exec('rm -r ' . escapeshellarg($folder)), getcwd());
$outside = new PharData('outside.tar');
$outside['a'] = 'secret';
$inside = new PharData('inside/inside.tar');
$inside['a'] = 'plain';
$url = 'phar://' . $outside->getPath() . '/a';
ini_set('open_basedir', getcwd() . '/inside');

var_dump(@file_get_contents($url), @is_file($url), @gzopen('outside.tar', 'r'), ini_set('phar.readonly', '0'));
$attempts = [
    fn() => new PharData('outside.tar'),
    fn() => $outside['b'] = 'more',
    fn() => $inside->addFile('outside.tar'),
    fn() => $inside->extractTo('elsewhere'),
    fn() => Phar::mount('phar://inside/inside.tar/b', 'outside.tar'),
    fn() => new Phar('inside/new.phar'),
];
foreach ($attempts as $attempt) {
    try { @$attempt(); echo "allowed\n"; } catch (Exception $error) { echo $error::class, "\n"; }
}
--EXPECT--
bool(false)
bool(false)
bool(false)
bool(false)
UnexpectedValueException
PharException
RuntimeException
RuntimeException
PharException
UnexpectedValueException
