{ The types of ringside.h, which says what each field means. }
unit ringside;

{$mode objfpc}{$packrecords c}

interface

const
  RingsideAbi = 1;
  Interleave = 1;
  AnyReveal = 2;
  RevealShip = 0;
  RevealSunk = 1;
  RevealHit = 2;
  ParamInteger = 1;
  ShotCellMask = $FFFF;
  ShotShipMask = $FF0000;
  ShipUnnamed = 255;
  ShotSunk = 1 shl 24;
  ShotRepeat = 1 shl 25;

type
  TParam = record
    Name, About: PChar;
    Value, Min, Max: Double;
    Flags: UInt32;
  end;

  TOptions = record
    Size, ParamCount: UInt32;
    Params: PDouble;
    Data: PByte;
    DataLen: SizeUInt;
  end;

  TDotsRules = record
    Size, Rows, Cols: UInt32;
  end;

  TBattleshipRules = record
    Size, Rows, Cols, Diagonal, ShipCount: UInt32;
    Lengths: array[0..15] of Byte;
    Letters: array[0..15] of Char;
    Reveal: UInt32;
  end;

  TGame = record
    Size, Seat: UInt32;
    Seed, LimitNs: UInt64;
    PenaltyPerMs: Double;
    Rules: Pointer;
  end;

  TTurn = record
    Size, NewsCount: UInt32;
    News, Moves: PUInt32;
    MoveCapacity, Status: UInt32;
    UsedNs: UInt64;
  end;

  PStrategy = ^TStrategy;
  TStrategy = record
    Abi, Size, Flags, ParamCount: UInt32;
    ParamSize: SizeUInt;
    Params: ^TParam;
    Name, Game, About: PChar;
    Open: function(constref Options: TOptions; var Player: Pointer): Int32; cdecl;
    BeginGame: function(Player: Pointer; constref GameInfo: TGame; var State: Pointer): Int32; cdecl;
    Play: function(State: Pointer; constref Turn: TTurn): Int32; cdecl;
    EndGame: procedure(State: Pointer; constref Last: TTurn); cdecl;
    Close: procedure(Player: Pointer); cdecl;
  end;

implementation

end.
