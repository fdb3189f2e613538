; What device code calls to learn where it runs and to meet other threads. The simulator has the same functions.

define linkonce_odr i32 @oxf_gpu_thread() alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %x
}

define linkonce_odr i32 @oxf_gpu_threads() alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %x
}

define linkonce_odr i32 @oxf_gpu_block(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %chosen = call i32 @oxf_gpu_choose(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %chosen
}

define linkonce_odr i32 @oxf_gpu_blocks(i32 %dimension) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %chosen = call i32 @oxf_gpu_choose(i32 %dimension, i32 %x, i32 %y, i32 %z)
  ret i32 %chosen
}

define internal i32 @oxf_gpu_choose(i32 %dimension, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %dimension, 0
  %is_y = icmp eq i32 %dimension, 1
  %other = select i1 %is_y, i32 %y, i32 %z
  %chosen = select i1 %is_x, i32 %x, i32 %other
  ret i32 %chosen
}

; Not the `aligned` form, which needs the lanes of each warp to have come together again after any branch.
define linkonce_odr void @oxf_gpu_sync_block(i32 %id) alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define linkonce_odr void @oxf_gpu_sync_warp(i32 %id) alwaysinline convergent {
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

; 31 makes the whole warp one segment.
define linkonce_odr i32 @oxf_gpu_shuffle(i32 %value, i32 %lane) alwaysinline convergent {
  %read = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 %lane, i32 31)
  ret i32 %read
}

define linkonce_odr i64 @oxf_gpu_shuffle_wide(i64 %value, i32 %lane) alwaysinline convergent {
  %halves = bitcast i64 %value to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %read_low = call i32 @oxf_gpu_shuffle(i32 %low, i32 %lane)
  %read_high = call i32 @oxf_gpu_shuffle(i32 %high, i32 %lane)
  %half = insertelement <2 x i32> poison, i32 %read_low, i32 0
  %both = insertelement <2 x i32> %half, i32 %read_high, i32 1
  %read = bitcast <2 x i32> %both to i64
  ret i64 %read
}

define linkonce_odr void @oxf_gpu_fence() alwaysinline {
  call void @llvm.nvvm.membar.sys()
  ret void
}

define linkonce_odr void @oxf_gpu_trap() alwaysinline noreturn {
  call void @llvm.trap()
  unreachable
}

define linkonce_odr ptr @oxf_gpu_allocate(i64 %bytes) alwaysinline {
  %block = call ptr @malloc(i64 %bytes)
  ret ptr %block
}

define linkonce_odr void @oxf_gpu_free(ptr %block) alwaysinline {
  call void @free(ptr %block)
  ret void
}

; The CUDA driver supplies these two.
declare noalias ptr @malloc(i64) nounwind
declare void @free(ptr) nounwind
