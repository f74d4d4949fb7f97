# shellcheck shell=bash
# Builds and boots a QEMU guest on Debian's own kernel, for what needs kernel drivers or PID 1.
# It needs neither KVM nor a network, and runs from memory. Source this from the project's root:
#
#     guest_begin NAME                  starts an empty root, $guest_root, with BusyBox
#     guest_modules MODULE...           adds modules, which are loaded at boot
#     guest_unpack PACKAGE...           unpacks packages under $guest_packages without installing
#     guest_programs FILE...            adds programs to /usr/bin, with their libraries
#     guest_libraries FILE...           adds only the libraries that these need
#     guest_file FILE PATH              adds a file or a folder
#     guest_run SCRIPT [SECONDS]        runs a sh script as root, and returns its status
#     guest_boot SECONDS INIT [WORD...] boots another init; the guest must print "guest status N"
#
# GUEST_MEMORY_MB sets the memory, and GUEST_KERNEL_OPTIONS adds words such as vivid.n_devs=1.

guest_folder=$PWD/build-guest
guest_packages=$guest_folder/packages

guest_unpack() {
    local package
    for package in "$@"; do
        [[ -e $guest_packages/$package.unpacked ]] && continue
        echo "Fetching $package for the guest" >&2
        (cd "$guest_packages" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package")
        dpkg-deb -x "$guest_packages/${package}"_*.deb "$guest_packages"
        rm "$guest_packages/${package}"_*.deb
        touch "$guest_packages/$package.unpacked"
    done
}

guest_file() {
    mkdir -p "$guest_root$(dirname "$2")"
    cp -RLT --remove-destination "$1" "$guest_root$2"
}

guest_libraries() {
    local library place
    while read -r library; do
        # The guest's loader has no cache to tell it of a compiler's own folders.
        place=$library
        [[ $library == /lib* || $library == /usr/lib/* ]] || place=/usr/lib/${library##*/}
        [[ -e $guest_root$place ]] || guest_file "$library" "$place"
    done < <(ldd "$@" | grep -oP '^\s.*?\K/\S+(?= \(0x)' | sort -u)
}

guest_programs() {
    local program
    for program in "$@"; do guest_file "$program" "/usr/bin/$(basename "$program")"; done
    guest_libraries "$@"
}

guest_begin() {
    scripts/install-packages qemu-system-x86 cpio kmod
    guest_root=$guest_folder/$1
    rm -rf "$guest_root"
    mkdir -p "$guest_packages" "$guest_root"/{dev,etc,proc,run,sys,tmp,var,usr/{bin,lib,lib64}}
    ln -s usr/bin usr/lib usr/lib64 "$guest_root"
    ln -s usr/bin "$guest_root/sbin"
    ln -s ../run "$guest_root/var/run"
    echo 'root:x:0:0::/:/bin/sh' >"$guest_root/etc/passwd"
    echo 'root:x:0:' >"$guest_root/etc/group"
    : >"$guest_root/etc/guest-modules"

    guest_kernel=$(apt-cache depends linux-image-amd64 | sed -n 's/.*Depends: linux-image-//p')
    guest_unpack "linux-image-$guest_kernel" busybox-static
    [[ -e $guest_packages/lib/modules/$guest_kernel/modules.dep ]] ||
        /sbin/depmod -b "$guest_packages" "$guest_kernel"
    guest_file "$guest_packages/bin/busybox" /usr/bin/busybox
    guest_file bench/guest/init /init
}

guest_modules() {
    local module path
    while read -r module; do
        path=/lib/modules/$(basename "$module")
        [[ -e $guest_root$path ]] && continue
        guest_file "$module" "$path"
        echo "$path" >>"$guest_root/etc/guest-modules"
    done < <(/sbin/modprobe -C /dev/null -d "$guest_packages" -S "$guest_kernel" -a --show-depends \
        "$@" | awk '$1 == "insmod" { print $2 }')
}

guest_boot() {
    local seconds=$1 status
    shift
    (cd "$guest_root" && find . | cpio -o -H newc -R 0:0 --quiet) >"$guest_root.cpio"
    # An early x86-64 without AVX. QEMU's default passes for an Opteron but lacks its 3DNow!, on
    # which OpenBLAS then crashes.
    timeout --foreground "$seconds" qemu-system-x86_64 -accel tcg -cpu core2duo \
        -m "${GUEST_MEMORY_MB:-768}" -nodefaults -display none -serial stdio -no-reboot \
        -kernel "$guest_packages/boot/vmlinuz-$guest_kernel" -initrd "$guest_root.cpio" \
        -append "console=ttyS0 loglevel=0 panic=-1 ${GUEST_KERNEL_OPTIONS:-} -- $*" </dev/null |
        sed -u 's/\r$//' | tee "$guest_root.log" || echo "QEMU failed or ran out of time" >&2
    rm "$guest_root.cpio"
    status=$(sed -n 's/^guest status //p' "$guest_root.log")
    return "${status:-1}"
}

guest_run() {
    guest_file "$1" /script
    guest_boot "${2:-300}"
}
