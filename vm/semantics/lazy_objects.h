// Lazy objects
//
// A lazy object puts off making its state until that is first used. A *ghost* then fills itself in, and is from there
// on an ordinary object. A *proxy* gets a real instance from its factory, and for the rest of its life passes each
// access to a property on to that.
//
// The slots that wait are undefined and marked IsPending. Every quick way to a property already leaves such a slot to
// the general one, so ordinary objects pay nothing. A lazy object has no dynamic properties of its own, and their table
// holds its initialiser or its real instance instead. So the collector and checkpoints need know nothing of those; but
// whatever reads that table, or all the slots, must first ask realize() or holder_of_properties().
#pragma once

#include "vm/engine/callable.h"
#include "vm/model/object.h"

namespace minphp {

struct Laziness {
  bool is_proxy = false;
  bool skips_serializing = false;  // serialize() does not initialise it
  Value initializer;               // as the script gave it
  ObjectRef closure;               // the same, resolved where it was given
};

// A new instance. Null on failure.
ObjectRef make_lazy(Vm& vm, Class& klass, const Laziness& laziness);
// Empties the properties that `klass`, which the object is an instance of, declares. It may fail.
void reset_as_lazy(Vm& vm, Object& object, const Class& klass, const Laziness& laziness, bool runs_destructor);

// Whether the object has such a slot, and that waits for the initialiser or is a proxy's.
inline bool is_pending(Object& object, std::uint32_t slot) {
  return slot < object.slot_count && object.slot(slot).is_undefined() && object.is_lazy() &&
         (object.slot(slot).extra() & Object::IsPending) != 0;
}
// The real instance of a proxy that has been initialised. Otherwise null.
Object* real_instance_of(const Object& object);
// Nothing unless the object is itself uninitialised.
std::optional<Laziness> laziness_of(const Object& object);
// What has the object's properties now, without initialising anything: itself, or the end of a chain of proxies.
Object& end_of_proxies(Object& proxy);
inline Object& holder_of_properties(Object& object) { return object.is_lazy() ? end_of_proxies(object) : object; }

// For a lazy object: the ghost itself once it is initialised, or the proxy's real instance. Null on failure.
ObjectRef initialize_lazy(Vm& vm, Object& object);
// The object that has the properties, initialised and not lazy; or null on failure. `object` holds it, but only until
// PHP code next runs.
Object* realize_lazy(Vm& vm, Object& object);
inline Object* realize(Vm& vm, Object& object) { return object.is_lazy() ? realize_lazy(vm, object) : &object; }

// Gives the pending slots their defaults, and ends the laziness of an uninitialised object without its initialiser.
void mark_initialized(Object& object);
// The same for one slot. It must be followed by end_laziness_if_whole().
void skip_initialization(Object& object, std::uint32_t slot);
void end_laziness_if_whole(Object& object);

// A proxy of `instance`, for cloning `original`, which is an initialised one.
ObjectRef copy_proxy(Vm& vm, Object& original, ObjectRef instance);

}  // namespace minphp
