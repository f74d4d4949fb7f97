# The simulated lab: a UR5 on current software, twelve cubes and four cameras, in the default layout.
# Whoever opens it gives each device its address. lab.example.yaml describes a real room.
name: twin

arm:
  address: 127.0.0.1
  model: ur5

cubes:
  count: 12

cameras:
  calibration: calibration.twin.json # if there is none, the cameras count as exactly calibrated
  record_paths: false
  devices:
    - {name: north_east, address: "unix:@motherlab-twin.north_east"}
    - {name: north_west, address: "unix:@motherlab-twin.north_west"}
    - {name: south_west, address: "unix:@motherlab-twin.south_west"}
    - {name: south_east, address: "unix:@motherlab-twin.south_east"}

# The arm needs 31 s for a trial. This makes it the 36 s that the paper's rig took.
handling: {rest: 5s}

# Simulated glue starts no fire. Do not copy this section into the file of a real room.
safeguards: {thermal_cutout: true, smoke_interlock: true, guarded_entry: true, approved: true}

twin: {}
