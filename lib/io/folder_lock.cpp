#include "stimforge/io/folder_lock.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stimforge/core/error.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

bool is_file_at(const Path& path, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(descriptor, &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

}  // namespace

// A file is locked, not the folder, since NFS shares only the locks of files that are open for writing.
FolderLock::FolderLock(const Path& folder, IfTaken if_taken) : file_(folder / ".lock.stimforge-partial") {
  make_folder(folder);
  for (;;) {
    descriptor_ = ::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0)
      fail<FatalError>("{}: cannot write: {}", folder.string(), std::generic_category().message(errno));
    // Some network file systems have no locks; only a lock held by another run stops this one.
    const int code =
        ::flock(descriptor_, if_taken == IfTaken::wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    // The last holder may have removed the file since it was opened.
    if (code != EWOULDBLOCK && code != EINTR && is_file_at(file_, descriptor_)) return;
    ::close(descriptor_);
    if (code == EWOULDBLOCK) fail("{}: another run is writing to this folder", folder.string());
  }
}

FolderLock::~FolderLock() {
  ::unlink(file_.c_str());
  ::close(descriptor_);
}

void FolderLock::remove_leftovers(const Path& subfolder) const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(file_.parent_path() / subfolder, ignored)) {
    const Path& path = entry.path();
    if (AtomicFile::is_leftover(path) && path.filename() != file_.filename() && !entry.is_directory(ignored))
      fs::remove(path, ignored);
  }
}

}  // namespace stimforge
