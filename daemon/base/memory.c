#include "daemon/base/memory.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/util.h"

/* Such a segment is the same as its file, so a page that is needed again just comes back. */
static int unmap_read_only_pages(struct dl_phdr_info *library, UNUSED size_t size,
				 UNUSED void *data)
{
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

	for (size_t i = 0; i < library->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
		uintptr_t first = library->dlpi_addr + segment->p_vaddr;
		uintptr_t start = (first + page - 1) & -page,
			  end = (first + segment->p_filesz) & -page;

		if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
			/* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives numbers */
			madvise((void *)start, end - start, MADV_DONTNEED);
	}
	return 0;
}

void memory_release_start_up(void)
{
	memory_trim();
	dl_iterate_phdr(unmap_read_only_pages, NULL);
}

/* With MCL_FUTURE, a limit would make later allocations fail, and the heap could not shrink. */
bool memory_lock(void)
{
	return mlockall(MCL_CURRENT | MCL_ONFAULT) == 0;
}

void memory_unlock(void)
{
	munlockall();
}
