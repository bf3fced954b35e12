/* As much of MPI 5's standard ABI as ica_mpi.h may use. It has no MPI_Fint and no MPI_Comm_c2f. */
#ifndef MPI_H
#define MPI_H

#define MPI_VERSION 5

typedef struct MPI_ABI_Comm *MPI_Comm;
typedef struct MPI_ABI_Datatype *MPI_Datatype;
typedef struct MPI_ABI_Op *MPI_Op;

enum { MPI_SUCCESS = 0 };
extern void *MPI_IN_PLACE;
extern MPI_Datatype MPI_DOUBLE;
extern MPI_Op MPI_SUM;

int MPI_Allreduce(const void *sent, void *received, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm);
int MPI_Comm_rank(MPI_Comm comm, int *rank);
int MPI_Comm_size(MPI_Comm comm, int *size);
int MPI_Comm_toint(MPI_Comm comm);
MPI_Comm MPI_Comm_fromint(int comm);

#endif
