/* How threads find their elements. A kernel runs as groups of GROUP threads. */
#define POSITION (BLOCK * GROUP + THREAD)

/* Declares `at`, which has each operand's offset at a position in a walk. A walk's words are its
 * size, the operands' first offsets, and then for each axis its size and their strides. */
#define SEEK(at, walk, position)                                                                   \
    i64 at[walk##_operands];                                                                       \
    {                                                                                              \
        u64 rest_ = position;                                                                      \
        UNROLL for (int k_ = 0; k_ < walk##_operands; k_++) at[k_] = WORD(walk + 1 + k_);          \
        UNROLL for (int axis_ = 1; axis_ <= walk##_rank; axis_++) {                                \
            const int first_ = walk + axis_ * (walk##_operands + 1);                               \
            u64 size_ = WORD(first_), index_ = rest_;                                              \
            rest_ = axis_ == walk##_rank || rest_ < size_ ? 0 : rest_ / size_;                     \
            index_ -= rest_ * size_;                                                               \
            UNROLL for (int k_ = 0; k_ < walk##_operands; k_++)                                    \
                at[k_] += (i64)index_ * WORD(first_ + 1 + k_);                                     \
        }                                                                                          \
    }

/* For a kernel with a thread for each position. */
#define TAKE_POSITION(at, walk)                                                                    \
    if (POSITION >= walk##_size) return;                                                           \
    SEEK(at, walk, POSITION)

/* For a kernel in which `lanes` threads share a row. They are `lane_step` apart in their group,
 * which is 1 unless rows lie side by side in memory. */
#define TAKE_ROW(row, lane, block)                                                                 \
    const i64 lane = (int)THREAD / (int)lane_step % (int)lanes;                                    \
    const i64 row = (block) * (GROUP / (int)lanes)                                                 \
                    + (lane_step == 1 ? (int)THREAD / (int)lanes : (int)THREAD % (int)lane_step)

/* Gives each lane the total of its row. Every thread of the group must come here. */
#define ACROSS_LANES(merge, room, total)                                                           \
    room[THREAD] = total;                                                                          \
    BARRIER();                                                                                     \
    for (i64 gap_ = lanes / 2; gap_; gap_ /= 2) {                                                  \
        if (lane < gap_) room[THREAD] = merge(room[THREAD], room[THREAD + gap_ * lane_step]);      \
        BARRIER();                                                                                 \
    }                                                                                              \
    total = room[THREAD - lane * lane_step];                                                       \
    BARRIER()
