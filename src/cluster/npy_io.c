#include "cluster/npy_io.h"

#include "core/bits.h"
#include "core/staged_file.h"

enum { PIECE_BYTES = 1 << 30 }; /* MPI counts are ints */

static Status io_status(int error, const char *path, bool writing)
{
    if (error == MPI_SUCCESS)
        return STATUS_OK;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(error, text, &length);
    return FAIL(STATUS_CANNOT_RUN,
                "cannot %s %s: %s; it must be on a file system that all nodes share%s",
                writing ? "write" : "read", path, text, writing ? ", with enough free space" : "");
}

static int move_pieces(MPI_File file, bool writing, uint64_t start, char *bytes, uint64_t count)
{
    for (uint64_t done = 0; done < count; done += PIECE_BYTES) {
        const int piece = (int)min_u64(PIECE_BYTES, count - done);
        const MPI_Offset at = (MPI_Offset)start + (MPI_Offset)done;
        MPI_Status outcome;
        int moved = 0;
        const int error = writing
                              ? MPI_File_write_at(file, at, bytes + done, piece, MPI_BYTE, &outcome)
                              : MPI_File_read_at(file, at, bytes + done, piece, MPI_BYTE, &outcome);
        if (error != MPI_SUCCESS)
            return error;
        /* A full disk or a file that shrank shows only in the count. */
        if (MPI_Get_count(&outcome, MPI_BYTE, &moved) != MPI_SUCCESS || moved != piece)
            return MPI_ERR_IO;
    }
    return writing ? MPI_File_sync(file) : MPI_SUCCESS;
}

/* Each rank opens the file alone: a collective open hangs if it fails on some ranks only. */
static int transfer(const char *path, bool writing, uint64_t start, void *bytes, uint64_t count)
{
    MPI_File file;
    const int mode = writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    const int opened = MPI_File_open(MPI_COMM_SELF, path, mode, MPI_INFO_NULL, &file);
    if (opened != MPI_SUCCESS)
        return opened;
    const int moved = move_pieces(file, writing, start, bytes, count);
    const int closed = MPI_File_close(&file);
    return moved != MPI_SUCCESS ? moved : closed;
}

Status npy_read_slice(const char *path, const NpyHeader *header, Slice slice, void *elements)
{
    const size_t size = type_size(header->type);
    const uint64_t start = header->data_offset + slice.offset * size;
    TRY(io_status(transfer(path, false, start, elements, slice.count * size), path, false));
    if (header->swapped)
        npy_swap_bytes(elements, header->type, slice.count);
    return STATUS_OK;
}

/* Collective. Leaves a complete draft, or none. */
static Status write_draft(const Cluster *cluster, StagedFile *file, const char *path,
                          const NpyHeader *header, Slice slice, const void *elements)
{
    char text[NPY_LONGEST_OWN_HEADER];
    const size_t length = npy_format_header(header, text);
    const bool leader = cluster->rank == 0;
    TOGETHER(cluster, leader ? staged_file_create(file, path, text, length) : STATUS_OK);
    cluster_broadcast(file, sizeof *file, 0);

    const size_t size = type_size(header->type);
    const int error = transfer(file->draft, true, length + slice.offset * size, (void *)elements,
                               slice.count * size);
    const Status status = cluster_agree(cluster, io_status(error, path, true));
    if (status != STATUS_OK && leader)
        staged_file_discard(file);
    return status;
}

Status npy_check_writable(const Cluster *cluster, const char *path, uint64_t bytes)
{
    StagedFile file = {0};
    TRY(write_draft(cluster, &file, path, &(NpyHeader){0}, (Slice){0}, NULL));
    Status status = STATUS_OK;
    if (cluster->rank == 0) {
        status = staged_file_check_room(&file, bytes);
        staged_file_discard(&file);
    }
    return cluster_agree(cluster, status);
}

Status npy_write_slices(const Cluster *cluster, const char *path, const NpyHeader *header,
                        Slice slice, const void *elements)
{
    StagedFile file = {0};
    TRY(write_draft(cluster, &file, path, header, slice, elements));
    return cluster_agree(cluster, cluster->rank == 0 ? staged_file_commit(&file) : STATUS_OK);
}
