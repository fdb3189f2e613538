! The OpenACC 3.4 run-time routines, for fixed and free source form.
! The module OPENACC has the same content.

      integer(4), parameter :: openacc_version = 202506
      integer(4), parameter :: acc_device_kind = 4
      integer(4), parameter :: acc_device_property_kind = 4
      integer(4), parameter :: acc_device_property = 4
      integer(4), parameter :: acc_handle_kind = 4

      integer(4), parameter :: acc_device_current = -1
      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 4
      integer(4), parameter :: acc_device_nvidia = 5
      integer(4), parameter :: acc_device_radeon = 8
      integer(4), parameter :: acc_device_multicore = 16

      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3

! Devices

      interface
        function acc_get_num_devices(dev_type) bind(c)
          integer(4), value :: dev_type
          integer(4) :: acc_get_num_devices
        end function
        subroutine acc_set_device_type(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        function acc_get_device_type() bind(c)
          integer(4) :: acc_get_device_type
        end function
        subroutine acc_set_device_num(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        function acc_get_device_num(dev_type) bind(c)
          integer(4), value :: dev_type
          integer(4) :: acc_get_device_num
        end function
        function acc_get_property(dev_num, dev_type, property) bind(c)
          integer(4), value :: dev_num, dev_type, property
          integer(8) :: acc_get_property
        end function
        subroutine acc_get_property_string(dev_num, dev_type,           &
     &      property, string)
          integer(4), value :: dev_num, dev_type, property
          character(*), intent(out) :: string
        end subroutine
        subroutine acc_init(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        subroutine acc_init_device(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        subroutine acc_shutdown(dev_type) bind(c)
          integer(4), value :: dev_type
        end subroutine
        subroutine acc_shutdown_device(dev_num, dev_type) bind(c)
          integer(4), value :: dev_num, dev_type
        end subroutine
        pure function acc_on_device(dev_type) bind(c)
          integer(4), value :: dev_type
          logical(4) :: acc_on_device
        end function
      end interface

! Queues

      interface
        function acc_get_default_async() bind(c)
          integer(4) :: acc_get_default_async
        end function
        subroutine acc_set_default_async(async_arg) bind(c)
          integer(4), value :: async_arg
        end subroutine
        function acc_get_cuda_stream(async_arg) bind(c)
          integer(4), value :: async_arg
          integer(8) :: acc_get_cuda_stream
        end function
        subroutine acc_set_cuda_stream(async_arg, stream) bind(c)
          integer(4), value :: async_arg
          integer(8), value :: stream
        end subroutine
        function acc_async_test(wait_arg) bind(c)
          integer(4), value :: wait_arg
          logical(4) :: acc_async_test
        end function
        function acc_async_test_device(wait_arg, dev_num) bind(c)
          integer(4), value :: wait_arg, dev_num
          logical(4) :: acc_async_test_device
        end function
        function acc_async_test_all() bind(c)
          logical(4) :: acc_async_test_all
        end function
        function acc_async_test_all_device(dev_num) bind(c)
          integer(4), value :: dev_num
          logical(4) :: acc_async_test_all_device
        end function
        subroutine acc_wait(wait_arg) bind(c)
          integer(4), value :: wait_arg
        end subroutine
        subroutine acc_wait_device(wait_arg, dev_num) bind(c)
          integer(4), value :: wait_arg, dev_num
        end subroutine
        subroutine acc_wait_async(wait_arg, async_arg) bind(c)
          integer(4), value :: wait_arg, async_arg
        end subroutine
        subroutine acc_wait_device_async(wait_arg, async_arg,           &
     &      dev_num) bind(c)
          integer(4), value :: wait_arg, async_arg, dev_num
        end subroutine
        subroutine acc_wait_all() bind(c)
        end subroutine
        subroutine acc_wait_all_device(dev_num) bind(c)
          integer(4), value :: dev_num
        end subroutine
        subroutine acc_wait_all_async(async_arg) bind(c)
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
          integer(4), value :: async_arg, dev_num
        end subroutine
        function acc_wait_any(count, wait_arg)
          integer(4), value :: count
          integer(4), intent(in), dimension(*) :: wait_arg
          integer(4) :: acc_wait_any
        end function
        function acc_wait_any_device(count, wait_arg, dev_num)
          integer(4), value :: count, dev_num
          integer(4), intent(in), dimension(*) :: wait_arg
          integer(4) :: acc_wait_any_device
        end function
        subroutine acc_async_wait(wait_arg) bind(c)
          integer(4), value :: wait_arg
        end subroutine
        subroutine acc_async_wait_all() bind(c)
        end subroutine
      end interface

! Device memory

      interface
        function acc_malloc(bytes) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          integer(8), value :: bytes
          type(c_ptr) :: acc_malloc
        end function
        subroutine acc_free(data_dev) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
        end subroutine
        subroutine acc_map_data(data_arg, data_dev, bytes) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(*) :: data_arg
          type(c_ptr), value :: data_dev
          integer(8), value :: bytes
        end subroutine
        subroutine acc_unmap_data(data_arg) bind(c)
          type(*), dimension(*) :: data_arg
        end subroutine
        function acc_deviceptr(data_arg) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(*) :: data_arg
          type(c_ptr) :: acc_deviceptr
        end function
        function acc_hostptr(data_dev) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
        subroutine acc_memcpy_to_device(data_dev_dest,                  &
     &      data_host_src, bytes) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest
          type(*), dimension(*) :: data_host_src
          integer(8), value :: bytes
        end subroutine
        subroutine acc_memcpy_to_device_async(data_dev_dest,            &
     &      data_host_src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest
          type(*), dimension(*) :: data_host_src
          integer(8), value :: bytes
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_memcpy_from_device(data_host_dest,               &
     &      data_dev_src, bytes) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(*) :: data_host_dest
          type(c_ptr), value :: data_dev_src
          integer(8), value :: bytes
        end subroutine
        subroutine acc_memcpy_from_device_async(data_host_dest,         &
     &      data_dev_src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), dimension(*) :: data_host_dest
          type(c_ptr), value :: data_dev_src
          integer(8), value :: bytes
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_memcpy_device(data_dev_dest, data_dev_src,       &
     &      bytes) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest, data_dev_src
          integer(8), value :: bytes
        end subroutine
        subroutine acc_memcpy_device_async(data_dev_dest,               &
     &      data_dev_src, bytes, async_arg) bind(c)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(c_ptr), value :: data_dev_dest, data_dev_src
          integer(8), value :: bytes
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src,          &
     &      bytes, dev_num_dest, dev_num_src)
          type(*), dimension(..) :: data_arg_dest, data_arg_src
          integer(4), intent(in) :: bytes, dev_num_dest, dev_num_src
        end subroutine
        subroutine acc_memcpy_d2d_async(data_arg_dest, data_arg_src,    &
     &      bytes, dev_num_dest, dev_num_src, async_arg_src)
          type(*), dimension(..) :: data_arg_dest, data_arg_src
          integer(4), intent(in) :: bytes, dev_num_dest,                &
     &        dev_num_src, async_arg_src
        end subroutine
        subroutine acc_attach(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
        subroutine acc_attach_async(ptr_addr, async_arg) bind(c)
          type(*), dimension(..) :: ptr_addr
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_detach(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
        subroutine acc_detach_async(ptr_addr, async_arg) bind(c)
          type(*), dimension(..) :: ptr_addr
          integer(4), value :: async_arg
        end subroutine
        subroutine acc_detach_finalize(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
        subroutine acc_detach_finalize_async(ptr_addr, async_arg)       &
     &      bind(c)
          type(*), dimension(..) :: ptr_addr
          integer(4), value :: async_arg
        end subroutine
      end interface

! Data routines. The number of bytes has kind 4 or 8, or is left out.

      abstract interface
        subroutine acc_data_4(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in), optional :: bytes
        end subroutine
        subroutine acc_data_8(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
        end subroutine
        subroutine acc_data_q(data_arg, async_arg)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in) :: async_arg
        end subroutine
        subroutine acc_data_q4(data_arg, bytes, async_arg)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in) :: bytes, async_arg
        end subroutine
        subroutine acc_data_q8(data_arg, bytes, async_arg)
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
          integer(4), intent(in) :: async_arg
        end subroutine
      end interface

      procedure(acc_data_4) :: acc_copyin_4, acc_create_4,              &
     &    acc_copyout_4, acc_copyout_finalize_4, acc_delete_4,          &
     &    acc_delete_finalize_4, acc_update_device_4, acc_update_self_4
      procedure(acc_data_8) :: acc_copyin_8, acc_create_8,              &
     &    acc_copyout_8, acc_copyout_finalize_8, acc_delete_8,          &
     &    acc_delete_finalize_8, acc_update_device_8, acc_update_self_8
      procedure(acc_data_q) :: acc_copyin_q, acc_create_q,              &
     &    acc_copyout_q, acc_copyout_finalize_q, acc_delete_q,          &
     &    acc_delete_finalize_q, acc_update_device_q, acc_update_self_q
      procedure(acc_data_q4) :: acc_copyin_q4, acc_create_q4,           &
     &    acc_copyout_q4, acc_copyout_finalize_q4, acc_delete_q4,       &
     &    acc_delete_finalize_q4, acc_update_device_q4,                 &
     &    acc_update_self_q4
      procedure(acc_data_q8) :: acc_copyin_q8, acc_create_q8,           &
     &    acc_copyout_q8, acc_copyout_finalize_q8, acc_delete_q8,       &
     &    acc_delete_finalize_q8, acc_update_device_q8,                 &
     &    acc_update_self_q8

      interface acc_copyin
        procedure acc_copyin_4, acc_copyin_8
      end interface
      interface acc_pcopyin
        procedure acc_copyin_4, acc_copyin_8
      end interface
      interface acc_present_or_copyin
        procedure acc_copyin_4, acc_copyin_8
      end interface
      interface acc_copyin_async
        procedure acc_copyin_q, acc_copyin_q4, acc_copyin_q8
      end interface
      interface acc_create
        procedure acc_create_4, acc_create_8
      end interface
      interface acc_pcreate
        procedure acc_create_4, acc_create_8
      end interface
      interface acc_present_or_create
        procedure acc_create_4, acc_create_8
      end interface
      interface acc_create_async
        procedure acc_create_q, acc_create_q4, acc_create_q8
      end interface
      interface acc_copyout
        procedure acc_copyout_4, acc_copyout_8
      end interface
      interface acc_copyout_async
        procedure acc_copyout_q, acc_copyout_q4, acc_copyout_q8
      end interface
      interface acc_copyout_finalize
        procedure acc_copyout_finalize_4, acc_copyout_finalize_8
      end interface
      interface acc_copyout_finalize_async
        procedure acc_copyout_finalize_q, acc_copyout_finalize_q4,      &
     &      acc_copyout_finalize_q8
      end interface
      interface acc_delete
        procedure acc_delete_4, acc_delete_8
      end interface
      interface acc_delete_async
        procedure acc_delete_q, acc_delete_q4, acc_delete_q8
      end interface
      interface acc_delete_finalize
        procedure acc_delete_finalize_4, acc_delete_finalize_8
      end interface
      interface acc_delete_finalize_async
        procedure acc_delete_finalize_q, acc_delete_finalize_q4,        &
     &      acc_delete_finalize_q8
      end interface
      interface acc_update_device
        procedure acc_update_device_4, acc_update_device_8
      end interface
      interface acc_update_device_async
        procedure acc_update_device_q, acc_update_device_q4,            &
     &      acc_update_device_q8
      end interface
      interface acc_update_self
        procedure acc_update_self_4, acc_update_self_8
      end interface
      interface acc_update_self_async
        procedure acc_update_self_q, acc_update_self_q4,                &
     &      acc_update_self_q8
      end interface
      interface acc_is_present
        function acc_is_present_4(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in), optional :: bytes
          logical(4) :: acc_is_present_4
        end function
        function acc_is_present_8(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
          logical(4) :: acc_is_present_8
        end function
      end interface
