--TEST--
A damaged archive gets an exception, and no entry is extracted outside its folder
--INI--
phar.readonly=0
phar.require_hash=0
--FILE--
<?php
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

$phar = new Phar('a.phar');
$phar->setStub('<?php __HALT_COMPILER();');
$phar['up/up/escaped'] = str_repeat('text ', 20);
$phar->compressFiles(Phar::GZ);
$phar->convertToData(Phar::TAR);
$zip = file_get_contents($phar->convertToData(Phar::ZIP)->getPath());
$unsigned = substr_replace(file_get_contents('a.phar'), "\0", strlen($phar->getStub()) + 12, 1);

foreach (['phar' => $unsigned, 'zip' => $zip, 'tar' => substr(file_get_contents('a.tar'), 0, 1024)] as $kind => $bytes) {
    $outcomes = [];
    for ($at = 0; $at < min(strlen($bytes), 200); $at++) {
        foreach (['cut' => substr($bytes, 0, $at + 1), 'changed' => substr_replace($bytes, "\xff", $at, 1)] as $how => $damaged) {
            file_put_contents($path = "$how$at.$kind", $damaged);
            try {
                $archive = $kind === 'phar' ? new Phar($path) : new PharData($path);
                foreach (new RecursiveIteratorIterator($archive) as $entry) $entry->getContent();
                $outcomes['read'] = true;
            } catch (UnexpectedValueException | BadMethodCallException) {
                $outcomes['refused'] = true;
            }
        }
    }
    echo $kind, ' ', isset($outcomes['refused']) ? 'refused some' : 'refused none', "\n";
}

file_put_contents('dots.zip', str_replace('up/up/', '../../', $zip));
new PharData('dots.zip')->extractTo('deep/deeper');
echo json_encode([file_exists('escaped'), file_exists('deep/deeper/escaped')]), "\n";
symlink('..', 'deep/up');
try { $phar->extractTo('deep'); } catch (PharException $error) { echo $error->getMessage(), "\n"; }

file_put_contents('forged.phar', str_replace('escaped', 'changed', file_get_contents('a.phar')));
try { new Phar('forged.phar'); } catch (UnexpectedValueException $error) { echo $error->getMessage(), "\n"; }
--EXPECTF--
phar refused some
zip refused some
tar refused some
[false,true]
Extraction from phar "%s/a.phar" failed: Cannot extract "up/up/escaped" to "deep/up/up/escaped", the path leads out of the directory
phar "%s/forged.phar" SHA256 signature could not be verified: broken signature
