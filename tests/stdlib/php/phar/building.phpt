--TEST--
Building an archive, and reading it as objects and through phar://
--INI--
phar.readonly=0
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

mkdir('source/lib', 0777, true);
file_put_contents('source/lib/a.php', '<?php return 1;');
file_put_contents('source/notes.txt', 'notes');
$phar = new Phar('a.phar', alias: 'app');
$phar->startBuffering();
show($phar->buildFromDirectory('source', '/\.php$/'), $phar->isBuffering(), $phar->getAlias(), $phar->getVersion());
$phar->buildFromIterator(new ArrayIterator(['b.txt' => 'source/notes.txt']));
$phar->addFile('source/notes.txt', 'c.txt');
$phar->addFromString('d.txt', str_repeat('d', 100));
$phar->addEmptyDir('empty');
$phar['gone'] = 'soon';
$phar->stopBuffering();
$phar->copy('gone', 'too');
unset($phar['gone']);
show($phar->delete('too'), count($phar), isset($phar['lib']), isset($phar['gone']), is_bool($phar->getModified()), $phar->isWritable());
$phar->setMetadata(['version' => 3]);
$phar->setSignatureAlgorithm(Phar::SHA512);
$phar->setAlias('tool');
$phar->setDefaultStub();
$phar->setStub('<?php echo 1; __HALT_COMPILER(); ignored');
show($phar->getStub(), $phar->getMetadata(), $phar->getSignature()['hash_type'], $phar->delMetadata(), $phar->hasMetadata());

$entry = new PharFileInfo('phar://' . $phar->getPath() . '/d.txt');
$entry->chmod(0600);
$entry->setMetadata('note');
show($entry->getMetadata(), $entry->delMetadata(), $entry->hasMetadata(), decoct($entry->getPerms()), $entry->getPharFlags());
show($entry->getCRC32(), $entry->isCRCChecked(), $entry->getContent() === str_repeat('d', 100));
show($entry->compress(Phar::GZ), $entry->isCompressed(), $entry->getCompressedSize(), $entry->decompress());

show(file_put_contents('phar://a.phar/new/e.txt', 'e'), mkdir('phar://a.phar/f'), rmdir('phar://a.phar/f'), unlink('phar://tool/c.txt'));
show(rename('phar://a.phar/b.txt', 'phar://a.phar/g.txt'), scandir('phar://tool/'), is_dir('phar://tool/lib'), include 'phar://tool/lib/a.php');
show(array_keys(iterator_to_array(new RecursiveIteratorIterator(new Phar('a.phar')))), fopen('phar://a.phar/none', 'r'));
show(Phar::apiVersion(), Phar::canWrite(), Phar::canCompress(Phar::GZ), Phar::getSupportedCompression()[0], Phar::getSupportedSignatures()[2]);
show(Phar::isValidPharFilename('a.tar'), str_contains(Phar::createDefaultStub('cli.php'), 'cli.php'));
--EXPECTF--
[{"lib/a.php":"%s/source/lib/a.php"},true,"app","1.1.1"]
[true,5,true,false,true,true]
["<?php echo 1; __HALT_COMPILER(); ?>\r\n",{"version":3},"SHA-512",true,false]
["note",true,false,"100600",0]
[3935458788,true,true]
[true,true,6,true]
[1,true,true,true]
[true,["d.txt","empty","g.txt","lib","new"],true,1]

Warning: fopen(phar://a.phar/none): Failed to open stream: phar error: "none" is not a file in phar "a.phar" in %s on line %d
[["phar://%s/a.phar/d.txt","phar://%s/a.phar/g.txt","phar://%s/a.phar/lib/a.php","phar://%s/a.phar/new/e.txt"],false]
["1.1.1",true,true,"GZ","SHA-256"]
[false,true]
