--TEST--
PharData has the methods of Phar, and refuses a stub and an alias
--INI--
phar.readonly=0
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

mkdir('source');
touch('source/built');
$tar = new PharData('a.tar');
$tar->startBuffering();
$tar->addEmptyDir('empty');
$tar->addFromString('one', '1');
$tar->buildFromDirectory('source');
$tar->buildFromIterator(new ArrayIterator(['listed' => 'source/built']));
show($tar->isBuffering(), $tar->getAlias(), is_string($tar->getVersion()));
$tar->stopBuffering();
show($tar->getModified(), $tar->isWritable());
$tar->offsetSet('two', '2');
$tar->offsetUnset('one');
show($tar->copy('two', 'three'), $tar->delete('two'), $tar->offsetExists('two'), $tar->count());
$entry = $tar->offsetGet('three');
show($entry instanceof PharFileInfo, $entry->getContent(), $tar->hasMetadata(), $tar->delMetadata());
$tar->setSignatureAlgorithm(Phar::MD5);
show($tar->getSignature()['hash_type']);

$refused = [fn() => $tar->setAlias('a'), fn() => $tar->setDefaultStub(), fn() => PharData::mapPhar(),
    fn() => PharData::mungServer([]), fn() => PharData::loadPhar('none.phar')];
foreach ($refused as $attempt) {
    try { $attempt(); } catch (UnexpectedValueException | PharException $error) { show($error->getMessage()); }
}
try { PharData::webPhar(); } catch (PharException $error) { show($error->getMessage()); }
PharData::interceptFileFuncs();
show(PharData::apiVersion(), PharData::canCompress(), PharData::canWrite(), PharData::running());
show(PharData::getSupportedCompression()[0], PharData::getSupportedSignatures()[0]);
show(PharData::isValidPharFilename('a.tar', false), str_contains(PharData::createDefaultStub(), 'index.php'));
show($entry->__destruct(), $tar->__destruct());
--EXPECTF--
[true,null,true]
[false,true]
[true,true,false,4]
[true,"2",false,true]
["MD5"]
["A Phar alias cannot be set in a plain tar archive"]
["A Phar stub cannot be set in a plain tar archive"]
["__HALT_COMPILER(); must be declared in a phar"]
["No values passed to Phar::mungServer(), expecting an array of any of these strings: PHP_SELF, REQUEST_URI, SCRIPT_FILENAME, SCRIPT_NAME"]
["unable to open phar for reading \"none.phar\""]
["__HALT_COMPILER(); must be declared in a phar"]
["1.1.1",true,true,""]
["GZ","MD5"]
[true,true]
[null,null]
