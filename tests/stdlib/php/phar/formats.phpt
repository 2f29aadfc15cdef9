--TEST--
Converting between the formats, and extracting
--INI--
phar.readonly=0
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

// A copy is read from its file, and not found among the open archives.
function reread(string $path): Phar|PharData {
    copy($path, $copy = 'copy-' . basename($path));
    return str_contains($path, '.phar') ? new Phar($copy) : new PharData($copy);
}
$phar = new Phar('a.phar');
$phar['dir/one.txt'] = str_repeat('one ', 100);
$phar->setMetadata([1]);
$made = [$phar->compress(Phar::GZ), $phar->convertToExecutable(Phar::TAR), $phar->convertToExecutable(Phar::ZIP),
    $phar->convertToData(Phar::TAR, Phar::GZ), $phar->convertToData(Phar::ZIP)];
foreach ($made as $archive) {
    $archive = reread($archive->getPath());
    show(basename($archive->getPath()), $archive->isCompressed(), $archive->isFileFormat(Phar::TAR),
        $archive->getSignature()['hash_type'] ?? null, $archive->getMetadata(), strlen($archive['dir/one.txt']->getContent()));
}
show(basename($made[3]->decompress()->getPath()));
$phar->compressFiles(Phar::GZ);
$packed = reread('a.phar');
show($packed['dir/one.txt']->isCompressed(), $packed->extractTo('out'), filesize('out/dir/one.txt'), $packed->decompressFiles());
try { $packed->extractTo('out', 'dir/'); } catch (PharException $error) { show($error->getMessage()); }
$packed = $error = null;
show(Phar::unlinkArchive('copy-a.phar'), file_exists('copy-a.phar'));
--EXPECTF--
["copy-a.phar.gz",4096,false,"SHA-256",[1],400]
["copy-a.phar.tar",false,true,"SHA-256",[1],400]
["copy-a.phar.zip",false,false,"SHA-256",[1],400]
["copy-a.tar.gz",4096,true,null,[1],400]
["copy-a.zip",false,false,null,[1],400]
["a.tar"]
[true,true,400,true]
["Extraction from phar \"%s/copy-a.phar\" failed: Cannot extract \"dir/one.txt\" to \"out/dir/one.txt\", path already exists"]
[true,false]
