--TEST--
A HashContext goes on from its serialised form
--FILE--
<?php
$context = hash_init('sha256');
hash_update($context, 'half ');
$copy = (unserialize(serialize($context)));
hash_update($copy, 'done');
var_dump(hash_final($copy) === hash('sha256', 'half done'), $context instanceof HashContext, $context->__serialize()[0]);
try { $context->__unserialize($context->__serialize()); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
bool(true)
bool(true)
string(6) "sha256"
HashContext::__unserialize called on initialized object
