// The stream that Pdo\Sqlite::openBlob() gives.
#include <sys/stat.h>

#include <algorithm>

#include "stdlib/databases/pdo_sqlite/database.h"
#include "stdlib/io/layered_stream.h"

namespace minphp::pdo_sqlite {
namespace {

class BlobStream final : public LayeredStream {
 public:
  BlobStream(Vm& vm, Object& owner, std::shared_ptr<Database> database, sqlite3_blob& blob, bool is_writable)
      : LayeredStream(vm, "PDOSQLite", is_writable ? "r+b" : "rb"),
        owner_(&owner),
        database_(std::move(database)),
        blob_(&blob),
        size_(sqlite3_blob_bytes(&blob)),
        is_writable_(is_writable) {
    is_seekable = true;
  }
  ~BlobStream() override { database_->discard(blob_); }

  void trace(Tracer& tracer) const override {
    LayeredStream::trace(tracer);
    tracer(owner_);
  }
  bool status(struct stat& result) const override {
    result = {};
    result.st_size = size_;
    return true;
  }

 private:
  String pull(Call& /*call*/, std::size_t wanted) override {
    const int count = static_cast<int>(std::min<std::size_t>(wanted, size_ - offset_));
    at_end_ = count == size_ - offset_;
    if (count == 0) return String::empty_string();
    const pdo::Turn turn(*database_);
    String bytes = turn ? String::uninitialized(vm_.heap, count) : String();
    const LibraryScope scope(vm_);
    if (!bytes || sqlite3_blob_read(blob_, bytes->data(), count, offset_) != SQLITE_OK) return {};
    offset_ += count;
    return bytes;
  }

  std::optional<std::size_t> push(Call& call, std::string_view bytes) override {
    if (!is_writable_ || bytes.size() > static_cast<std::size_t>(size_ - offset_)) {
      call.warning(is_writable_ ? "It is not possible to increase the size of a BLOB"
                                : "Can't write to blob stream: is open as read only");
      return std::nullopt;
    }
    const pdo::Turn turn(*database_);
    const LibraryScope scope(vm_);
    const int count = static_cast<int>(bytes.size());
    if (!turn || sqlite3_blob_write(blob_, bytes.data(), count, offset_) != SQLITE_OK) return std::nullopt;
    offset_ += count;
    at_end_ = offset_ == size_;
    return bytes.size();
  }

  bool move_to(Call& /*call*/, std::int64_t offset, int whence) override {
    const std::int64_t start = whence == SEEK_END ? size_ : 0;
    const std::int64_t reached = std::clamp(offset, -start, size_ - start);
    offset_ = static_cast<int>(start + reached);
    position_ = reached == offset ? offset_ : -1;
    return reached == offset;
  }

  void finish(Call& /*call*/) override { database_->discard(std::exchange(blob_, nullptr)); }

  ObjectRef owner_;
  std::shared_ptr<Database> database_;
  sqlite3_blob* blob_;
  int size_;
  int offset_ = 0;
  bool is_writable_;
};

}  // namespace

Value blob_stream(Object& owner, std::shared_ptr<Database> database, sqlite3_blob& blob, bool is_writable) {
  Vm& vm = database->vm;
  return Ref<Stream>(make_resource<BlobStream>(vm, owner, std::move(database), blob, is_writable));
}

}  // namespace minphp::pdo_sqlite
